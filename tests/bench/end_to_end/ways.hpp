#pragma once

#include "bench/end_to_end/stage.hpp"
#include "protocol/json.hpp"

namespace muntin::bench {

// One way for a script to call muntin's operations.
class Way {
public:
    explicit Way(Column column) : m_column(std::move(column)) {}
    virtual ~Way() = default;

    const Column& column() const { return m_column; }
    virtual bool offers(std::string_view /*operation*/) const { return true; }
    // Returns the answer as it came; throws if the call failed.
    virtual std::string call(std::string_view operation, const json::object& arguments) = 0;

private:
    Column m_column;
};

class CommandLine : public Way {
public:
    explicit CommandLine(const Stage& stage) : Way({"cli", "Command"}), m_stage(stage) {}

    std::string call(std::string_view operation, const json::object& arguments) override;

private:
    const Stage& m_stage;
};

// Made by the client out of the table's operations. HTTP and MCP offer some of these.
bool is_composed(std::string_view operation);
bool is_only_a_command(std::string_view operation);

Command command_for(std::string_view operation, const json::object& arguments);

// In milliseconds. Throws unless the answer holds `expected`.
double time_call(Way& way, std::string_view operation, const json::object& arguments, std::string_view expected);

std::vector<std::unique_ptr<Way>> all_ways_into(Stage& stage);

} // namespace muntin::bench

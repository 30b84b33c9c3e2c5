#include "serve/mcp/server.hpp"

#include "base/format.hpp"
#include "base/line_splitter.hpp"
#include "base/text.hpp"
#include "protocol/value_limit.hpp"
#include "serve/mcp/answers.hpp"
#include "serve/standard_streams.hpp"

#include <algorithm>
#include <list>

namespace muntin::serve {
namespace {

using namespace std::chrono_literals;
using mcp::Fault;
using protocol::Fields;

// A client that takes no reply for this long has hung.
constexpr Duration reader_patience = 10min;
// After the input's end, so that requests that were piped in get their answers. A long wait does not outlast it.
constexpr Duration last_answers_time = 2s;

class Server {
public:
    explicit Server(const Service& service) : m_service(service) {}

    void run() {
        for (std::string bytes; !m_reader_gone && !(bytes = read_input()).empty();)
            take(bytes);
        take("\n");
        const auto all_are = [&](auto holds) { return [this, holds] { return std::ranges::all_of(m_calls, holds); }; };
        m_progress.wait_until(all_are([](const ToolCall& call) { return call.done; }), after(last_answers_time));
        m_progress.wait_until(all_are([](const ToolCall& call) { return call.done || call.ends_with_caller; }));
    }

private:
    struct ToolCall {
        // Null once nobody wants the answer.
        json::value id;
        bool ends_with_caller = false;
        bool done = false;
        Task task;
    };

    void take(std::string_view bytes) {
        while (const auto line = m_lines.take(bytes)) {
            if (line->too_long)
                refuse(nullptr, {Fault::Code::invalid_request,
                                 formatted("a request may be at most {} MiB", largest_request >> 20)});
            else if (!trimmed(line->text).empty())
                receive(line->text);
        }
    }

    void receive(std::string_view line) {
        json::value id;
        // What a mistake means depends on how far the message had been read.
        auto code = Fault::Code::parse_error;
        try {
            const auto message = protocol::parse_limited(line);
            code = Fault::Code::invalid_request;
            const Fields fields(message);
            if (const auto* given = fields.find("id"); given && (given->is_string() || given->is_number()))
                id = *given;
            else if (message.get_object().contains("id"))
                throw Error("'id' must be text or a number");
            if (fields.text("jsonrpc") != "2.0")
                throw Error("'jsonrpc' must be \"2.0\"");
            const auto method = fields.required_text("method");
            code = Fault::Code::invalid_params;
            const json::value none = json::object();
            const auto& parameters = fields.find("params") ? fields.at("params") : none;
            if (!id.is_null())
                answer(id, method, Fields(parameters));
            else if (method == "notifications/cancelled")
                if_possible([&] { cancel(Fields(parameters).at("requestId")); });
        } catch (const Fault& fault) {
            refuse(id, fault);
        } catch (const Error& error) {
            refuse(id, {code, error.what()});
        }
    }

    void answer(const json::value& id, std::string_view method, const Fields& parameters) {
        const auto envelope = mcp::envelope_for(parameters);
        if (method != "tools/call")
            return reply(id, mcp::describe(m_service, method, parameters), envelope);

        const auto& tool = mcp::tool_named(m_service, parameters.required_text("name"));
        m_calls.remove_if([](const ToolCall& call) { return call.done; });
        if (std::ranges::count(m_calls, id, &ToolCall::id) > 0)
            throw Fault(Fault::Code::invalid_request, "a call with that id is still under way");
        if (m_calls.size() >= most_callers)
            throw Fault(Fault::Code::invalid_request, formatted("{} calls are already under way", most_callers));
        auto arguments = parameters.find("arguments") ? parameters.at("arguments") : json::object();
        auto& call = m_calls.emplace_back();
        call.id = id;
        call.ends_with_caller = tool.operation.ends_with_caller;
        call.task = Task([this, &call, &tool, envelope, arguments = std::move(arguments)]() mutable {
            auto result = mcp::call_tool(m_service, tool, std::move(arguments));
            if (!call.id.is_null())
                reply(call.id, std::move(result), envelope);
            call.done = true;
            m_progress.notify();
        });
    }

    // One that changes things runs to its end, so as to leave nothing half made.
    void cancel(const json::value& id) {
        m_calls.remove_if([&](const ToolCall& call) { return call.id == id && call.ends_with_caller; });
        if (const auto call = std::ranges::find(m_calls, id, &ToolCall::id); call != m_calls.end())
            call->id = nullptr;
    }

    void reply(const json::value& id, json::object result, const json::object& envelope) {
        result.insert(envelope.begin(), envelope.end());
        send(id, "result", std::move(result));
    }

    void refuse(const json::value& id, const Fault& fault) { send(id, "error", fault.to_json()); }

    void send(const json::value& id, std::string_view key, json::object body) {
        json::object message{{"jsonrpc", "2.0"}, {"id", id}};
        message[key] = std::move(body);
        m_reader_gone = m_reader_gone ||
                        write_output(protocol::json_text(std::move(message)) + '\n', reader_patience) != Written::all;
    }

    const Service& m_service;
    LineSplitter m_lines{largest_request};
    // The rest of a line that was too long.
    bool m_reader_gone = false;
    Condition m_progress;
    std::list<ToolCall> m_calls;
};

} // namespace

void serve_mcp(const Service& service) {
    Server(service).run();
}

} // namespace muntin::serve

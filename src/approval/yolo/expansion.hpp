#pragma once

#include "approval/word.hpp"
#include "approval/yolo/inspection.hpp"

namespace muntin::approval {

// Expands words as a shell would, for one choice of the folder and of each variable's value.
class Expander {
public:
    // `outputs` holds what each earlier command of the script prints.
    Expander(const Call& call, const Environment& values, const std::vector<std::string>& outputs)
        : m_call(call), m_values(values), m_outputs(outputs) {}

    Arguments fields(Words words) const;
    // As on the right of an assignment, where nothing is split and no wildcard is matched.
    std::string text(const Word& word) const;

private:
    // An array's value keeps its marks only where each element stays a word of its own.
    std::string value_of(const Piece& piece) const;
    void add_fields(const Word& word, Arguments& all) const;
    void add_matches(const std::string& field, Arguments& all) const;
    // `first` is where the field's first wildcard is.
    void add_files(const std::string& field, std::size_t first, Arguments& all) const;

    const Call& m_call;
    const Environment& m_values;
    const std::vector<std::string>& m_outputs;
};

} // namespace muntin::approval

#include "protocol/json_lines.hpp"

#include "base/format.hpp"
#include "base/line_splitter.hpp"

namespace muntin::protocol {

json::value error_to_json(const Error& error) {
    return json::object{{"code", static_cast<int>(error.code())}, {"message", to_json(std::string(error.what()))}};
}

Error error_from(const json::value& value) {
    const Fields fields(value);
    return {static_cast<ExitCode>(fields.integer("code").value_or(1)), fields.required_text("message")};
}

struct JsonLines::Inbox {
    void end() {
        if (!std::exchange(closed, true))
            handlers.on_end();
    }

    Handlers handlers;
    LineSplitter lines;
    bool closed = false;
};

JsonLines::JsonLines(Descriptor socket, std::size_t longest_line, Handlers handlers)
    : m_longest_line(longest_line),
      m_inbox(std::make_shared<Inbox>(Inbox{std::move(handlers), LineSplitter(longest_line)})),
      m_stream(std::move(socket), {[this, inbox = m_inbox](std::string_view bytes) { receive(*inbox, bytes); },
                                   [inbox = m_inbox] { inbox->end(); }, m_inbox->handlers.on_drained}) {}

JsonLines::~JsonLines() {
    m_inbox->closed = true;
}

void JsonLines::receive(Inbox& inbox, std::string_view bytes) {
    while (const auto line = inbox.closed ? std::nullopt : inbox.lines.take(bytes)) {
        if (line->too_long) {
            const Error refusal(ExitCode::bad_usage,
                                formatted("a request may be at most {} MiB", m_longest_line >> 20));
            send(json::object{{"error", error_to_json(refusal)}});
            return inbox.end();
        }
        inbox.handlers.on_line(line->text);
    }
}

} // namespace muntin::protocol

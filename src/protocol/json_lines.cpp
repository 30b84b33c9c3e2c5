#include "protocol/json_lines.hpp"

#include "base/format.hpp"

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
    std::string partial;
    bool closed = false;
};

JsonLines::JsonLines(Descriptor socket, std::size_t longest_line, Handlers handlers)
    : m_longest_line(longest_line), m_inbox(std::make_shared<Inbox>(Inbox{std::move(handlers)})),
      m_stream(std::move(socket), {[this, inbox = m_inbox](std::string_view bytes) { receive(*inbox, bytes); },
                                   [inbox = m_inbox] { inbox->end(); }, m_inbox->handlers.on_drained}) {}

JsonLines::~JsonLines() {
    m_inbox->closed = true;
}

void JsonLines::receive(Inbox& inbox, std::string_view bytes) {
    while (!inbox.closed && !bytes.empty()) {
        const auto end = bytes.find('\n');
        inbox.partial += bytes.substr(0, end);
        if (inbox.partial.size() > m_longest_line) {
            const Error refusal(ExitCode::bad_usage,
                                formatted("a request may be at most {} MiB", m_longest_line >> 20));
            send(json::object{{"error", error_to_json(refusal)}});
            return inbox.end();
        }
        if (end == std::string_view::npos)
            return;
        bytes.remove_prefix(end + 1);
        inbox.handlers.on_line(std::exchange(inbox.partial, {}));
    }
}

} // namespace muntin::protocol

#include "ui/notification_listener.hpp"

namespace muntin::ui {

Task listen_for_notifications(client::Context& context, Display& display, std::string except,
                              std::function<bool(const Notification&)> should_ring) {
    return Task([&context, &display, except = std::move(except), should_ring = std::move(should_ring)] {
        auto runtime = context.separate_connection();
        const auto take_next = [&] {
            const auto reply = runtime.call("next-call", {{"except", except}}, Duration::max());
            const protocol::Fields fields(reply);
            const auto session = fields.required_text("session");
            const auto text = fields.required_text("text");
            const bool about_prompt = fields.required_text("event").starts_with("prompt_");
            if (!should_ring({fields.required_text("id"), session + ": " + text, about_prompt}))
                return;
            if (fields.flag("bell"))
                display.forward({vt::Notice::Kind::bell}, session);
            if (fields.flag("terminal"))
                display.forward({vt::Notice::Kind::notification, text}, session);
            display.present_again();
        };
        for (;;) {
            // The next attempt starts a new runtime, so that held prompts and rules go on.
            if (attempt(take_next))
                Condition().wait(after(std::chrono::seconds(1)));
        }
    });
}

} // namespace muntin::ui

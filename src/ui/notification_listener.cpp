#include "ui/notification_listener.hpp"

namespace muntin::ui {

Task listen_for_notifications(client::Context& context, Display& display, std::string except,
                              std::function<bool(const Notification&)> should_ring) {
    return Task([&context, &display, except = std::move(except), should_ring = std::move(should_ring)] {
        auto runtime = context.separate_connection();
        const auto take_next = [&] {
            const auto news = runtime.call(op::NextNotification{except});
            if (!should_ring(news))
                return;
            if (news.bell)
                display.forward({vt::Notice::Kind::bell}, news.session);
            if (news.terminal)
                display.forward({vt::Notice::Kind::notification, news.text}, news.session);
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

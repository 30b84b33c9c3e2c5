#include "ui/notification_listener.hpp"

namespace muntin::ui {
namespace {

void ring(Display& display, const protocol::Fields& notification) {
    const auto session = notification.required_text("session");
    if (notification.flag("bell"))
        display.forward({vt::Notice::Kind::bell}, session);
    if (notification.flag("terminal"))
        display.forward({vt::Notice::Kind::notification, notification.required_text("text")}, session);
    display.present_again();
}

} // namespace

NotificationListener::NotificationListener(client::Context& context, Display& display, std::string except,
                                           Handler on_notification)
    : m_task([&context, &display, except = std::move(except), on_notification = std::move(on_notification)] {
          auto runtime = context.separate_connection();
          for (;;) {
              const auto failure = attempt([&] {
                  const auto reply = runtime.call("next-call", {{"except", except}}, Duration::max());
                  const protocol::Fields notification(reply);
                  if (on_notification(
                          {notification.required_text("id"),
                           notification.required_text("session") + ": " + notification.required_text("text"),
                           notification.required_text("event").starts_with("prompt_")}))
                      ring(display, notification);
              });
              // The next attempt starts a new runtime, so that held prompts and rules go on.
              if (failure)
                  Condition().wait(after(std::chrono::seconds(1)));
          }
      }) {}

} // namespace muntin::ui

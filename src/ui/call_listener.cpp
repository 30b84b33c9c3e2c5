#include "ui/call_listener.hpp"

namespace muntin::ui {
namespace {

void ring(Display& display, const protocol::Fields& call) {
    const auto session = call.required_text("session");
    if (call.flag("bell"))
        display.forward({vt::Notice::Kind::bell}, session);
    if (call.flag("terminal"))
        display.forward({vt::Notice::Kind::notification, call.required_text("text")}, session);
    display.present_again();
}

} // namespace

CallListener::CallListener(client::Context& context, Display& display, std::string except, Handler on_call)
    : m_task([&context, &display, except = std::move(except), on_call = std::move(on_call)] {
          auto runtime = context.separate_connection();
          for (;;) {
              const auto failure = attempt([&] {
                  const auto reply = runtime.call("next-call", {{"except", except}}, Duration::max());
                  const protocol::Fields call(reply);
                  if (on_call({call.required_text("id"),
                               call.required_text("session") + ": " + call.required_text("text"),
                               call.required_text("event").starts_with("prompt_")}))
                      ring(display, call);
              });
              // The next attempt starts a new runtime, so that held prompts and rules go on.
              if (failure)
                  Condition().wait(after(std::chrono::seconds(1)));
          }
      }) {}

} // namespace muntin::ui

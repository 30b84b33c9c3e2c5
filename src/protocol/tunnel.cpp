#include "protocol/tunnel.hpp"

#include "base/error.hpp"
#include "base/format.hpp"
#include "base/text.hpp"

#include <boost/endian/conversion.hpp>

#include <array>
#include <utility>

// A packet is its kind, then its substream and a count in four bytes each, and for data that many bytes.
namespace muntin::protocol {
namespace {

constexpr std::size_t header_size = 9;
constexpr std::size_t window = Substream::window;

} // namespace

Substream::Substream(Tunnel& tunnel, std::uint32_t id)
    : m_tunnel(tunnel.ended() ? nullptr : &tunnel), m_id(id), m_cut(tunnel.ended()) {
    if (m_tunnel)
        tunnel.m_substreams[id] = this;
}

Substream::~Substream() {
    if (!m_tunnel)
        return;
    m_tunnel->m_substreams.erase(m_id);
    m_tunnel->send(Tunnel::Kind::close, m_id);
}

void Substream::end() {
    m_tunnel = nullptr;
    m_readable.notify();
    m_writable.notify();
}

void Substream::write(std::string_view bytes) {
    if (ended())
        return;
    m_unsent += bytes;
    send_some();
}

void Substream::send_some() {
    if (const auto count = std::min(unsent(), m_room); count > 0) {
        m_tunnel->send(Tunnel::Kind::data, m_id, count, std::string_view(m_unsent).substr(m_sent, count));
        m_room -= count;
        m_sent += count;
    }
    if (m_sent >= unsent())
        m_unsent.erase(0, std::exchange(m_sent, 0));
}

void Substream::wait_until_sent() {
    m_writable.wait_until([this] { return ended() || unsent() == 0; });
}

void Substream::wait_for_end() {
    m_writable.wait_until([this] { return ended(); });
}

void Substream::make_room(std::size_t count) {
    // Small amounts are saved up, or each keystroke would cost a second packet.
    if (count < window / 4 || ended())
        return;
    m_owed -= count;
    m_tunnel->send(Tunnel::Kind::room, m_id, count);
}

std::optional<std::string> Substream::read() {
    m_readable.wait_until([this] { return ended() || !m_received.empty(); });
    if (m_received.empty())
        return std::nullopt;
    make_room(m_owed);
    return std::exchange(m_received, {});
}

std::optional<std::string> Substream::read_line(std::size_t longest) {
    std::string line;
    while (m_readable.wait_until([this] { return ended() || !m_received.empty(); }) && !m_received.empty()) {
        const auto end = m_received.find('\n');
        line.append(m_received, 0, end);
        m_received.erase(0, end == std::string::npos ? end : end + 1);
        if (line.size() > longest)
            throw Error(formatted("a message was longer than {} MiB", longest >> 20));
        make_room(m_owed - m_received.size());
        if (end != std::string::npos)
            return line;
    }
    return std::nullopt;
}

Tunnel::Tunnel(Handlers handlers, int beats_of_patience)
    : m_handlers(std::move(handlers)), m_patience(beats_of_patience) {
    m_metronome.set(after(beat));
}

std::unique_ptr<Substream> Tunnel::open() {
    send(Kind::open, ++m_last_id);
    return std::make_unique<Substream>(*this, m_last_id);
}

void Tunnel::end() {
    m_ended = true;
    m_metronome.cancel();
    for (const auto& [id, substream] : std::exchange(m_substreams, {})) {
        substream->m_cut = true;
        substream->end();
    }
}

void Tunnel::fail(const std::string& cause) {
    end();
    m_handlers.on_failure(cause);
}

// Beats are counted rather than timed, so that a pause of our own is not held against the other side.
void Tunnel::keep_time() {
    if (++m_silent_beats > m_patience)
        return fail(formatted("it has not answered for {} s", (m_patience * beat).count()));
    send(Kind::beat, 0);
    m_metronome.set(after(beat));
}

void Tunnel::send(Kind kind, std::uint32_t substream, std::size_t count, std::string_view data) const {
    if (m_ended)
        return;
    std::array<unsigned char, header_size> header{static_cast<unsigned char>(kind)};
    boost::endian::store_little_u32(&header[1], substream);
    boost::endian::store_little_u32(&header[5], count);
    m_handlers.write(std::string(header.begin(), header.end()).append(data));
}

void Tunnel::receive(std::string_view bytes) {
    if (m_ended)
        return;
    m_silent_beats = 0;
    m_partial += bytes;
    std::string_view rest = m_partial;
    while (rest.size() >= header_size) {
        const auto* header = reinterpret_cast<const unsigned char*>(rest.data());
        const auto kind = static_cast<Kind>(header[0]);
        const std::size_t count = boost::endian::load_little_u32(header + 5);
        const auto length = kind == Kind::data ? count : 0;
        if (count <= window && rest.size() < header_size + length)
            break;
        if (count > window ||
            !take(kind, boost::endian::load_little_u32(header + 1), count, rest.substr(header_size, length)))
            return fail("something else wrote into the link: " + quoted_text(rest.substr(0, 60)));
        rest.remove_prefix(header_size + length);
    }
    m_partial.erase(0, m_partial.size() - rest.size());
}

bool Tunnel::take(Kind kind, std::uint32_t id, std::size_t count, std::string_view data) {
    const auto found = m_substreams.find(id);
    auto* substream = found == m_substreams.end() ? nullptr : found->second;
    // What was on its way when we closed a substream is no fault.
    if (!substream && (kind == Kind::data || kind == Kind::room || kind == Kind::close))
        return true;
    switch (kind) {
    case Kind::open:
        if (substream || !m_handlers.on_substream)
            return false;
        m_handlers.on_substream(std::make_shared<Substream>(*this, id));
        return true;
    case Kind::data:
        substream->m_received += data;
        substream->m_owed += count;
        substream->m_readable.notify();
        return substream->m_owed <= window;
    case Kind::room:
        substream->m_room += count;
        if (substream->m_room > window)
            return false;
        substream->send_some();
        substream->m_writable.notify();
        return true;
    case Kind::close:
        m_substreams.erase(found);
        substream->end();
        return true;
    case Kind::beat: return true;
    }
    return false;
}

} // namespace muntin::protocol

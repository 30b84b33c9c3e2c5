#pragma once

#include "base/socket.hpp"
#include "serve/http/connection.hpp"
#include "serve/http/loopback.hpp"
#include "serve/http/token.hpp"
#include "serve/service.hpp"

namespace muntin::serve::http {

// A service's operations under /v1/, for as long as this lives and the loop runs.
class Server {
public:
    // A client that sends nothing, or takes nothing, for as long as `patience` is dropped.
    Server(const Service& service, LoopbackSocket socket, Token token, Duration patience);

    const std::string& url() const { return m_url; }

private:
    struct Client {
        Client(Descriptor socket, Duration patience) : connection(std::move(socket), patience) {}

        Connection connection;
        bool showed_token = false;
        Task task;
    };

    void accept(Descriptor socket);
    void converse(Client& client);
    void admit(const Head& head) const;
    void answer(Connection& connection, const Head& head) const;
    void stream_events(Connection& connection, const Head& head) const;

    const Service& m_service;
    std::string m_url;
    Token m_token;
    Duration m_patience;
    std::list<Client> m_clients;
    Listener m_listener;
};

} // namespace muntin::serve::http

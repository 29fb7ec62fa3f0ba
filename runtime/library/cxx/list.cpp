// The links of std::list, which is a ring through its header.
#include <list>
#include <utility>

namespace {

using Node = std::__detail::_List_node_base;

void join(Node* before, Node* after) {
    before->_M_next = after;
    after->_M_prev = before;
}

/// Gives `header` the nodes of a list whose header was at `old`, and had these links.
void adopt(Node& header, const Node* old, Node links) {
    if (links._M_next == old) {
        join(&header, &header);
    } else {
        join(&header, links._M_next);
        join(links._M_prev, &header);
    }
}

}  // namespace

void Node::swap(Node& first, Node& second) noexcept {
    const Node first_links = first;
    adopt(first, &second, second);
    adopt(second, &first, first_links);
}

void Node::_M_transfer(Node* const first, Node* const last) noexcept {
    if (this != last) {
        Node* final = last->_M_prev;
        join(first->_M_prev, last);
        join(_M_prev, first);
        join(final, this);
    }
}

void Node::_M_reverse() noexcept {
    Node* node = this;
    do {
        std::swap(node->_M_next, node->_M_prev);
        node = node->_M_prev;
    } while (node != this);
}

void Node::_M_hook(Node* const position) noexcept {
    join(position->_M_prev, this);
    join(this, position);
}

void Node::_M_unhook() noexcept {
    join(_M_prev, _M_next);
}

// The red-black tree of std::map and std::set (Cormen and others, chapter 13, without a sentinel).
// Its header is red, and has the root as its parent and the two extremes as its children.
#include <map>

namespace {

using Node = std::_Rb_tree_node_base;

constexpr bool left_side = false;
constexpr bool right_side = true;

Node*& child(Node* node, bool side) {
    return side == right_side ? node->_M_right : node->_M_left;
}

bool is_red(const Node* node) {
    return node != nullptr && node->_M_color == std::_S_red;
}

Node* extreme(Node* node, bool side) {
    while (Node* next = child(node, side)) {
        node = next;
    }
    return node;
}

/// Only the root and the header are their own grandparents.
bool is_root_or_header(const Node* node) {
    return node->_M_parent->_M_parent == node;
}

/// The next node towards that side, or the header.
Node* neighbour(Node* node, bool side) {
    if (Node* below = child(node, side)) {
        return extreme(below, !side);
    }
    while (!is_root_or_header(node) && node == child(node->_M_parent, side)) {
        node = node->_M_parent;
    }
    return node->_M_parent;
}

/// Makes the parent of `old` point to `replacement`, which may be null.
void replace(Node* old, Node* replacement, Node& header) {
    Node* parent = old->_M_parent;
    (parent == &header ? header._M_parent : child(parent, parent->_M_right == old)) = replacement;
    if (replacement != nullptr) {
        replacement->_M_parent = parent;
    }
}

void attach(Node* parent, bool side, Node* node) {
    child(parent, side) = node;
    if (node != nullptr) {
        node->_M_parent = parent;
    }
}

/// Moves `node` down to that side.
void rotate(Node* node, bool side, Node& header) {
    Node* riser = child(node, !side);
    replace(node, riser, header);
    attach(node, !side, child(riser, side));
    attach(riser, side, node);
}

/// The subtree on that side of `parent` has lost a black node.
void restore_black_height(Node* parent, bool side, Node& header) {
    while (parent != &header) {
        if (is_red(child(parent, !side))) {
            child(parent, !side)->_M_color = std::_S_black;
            parent->_M_color = std::_S_red;
            rotate(parent, side, header);
        }
        Node* sibling = child(parent, !side);
        if (is_red(sibling->_M_left) || is_red(sibling->_M_right)) {
            if (!is_red(child(sibling, !side))) {
                rotate(sibling, !side, header);
                sibling = sibling->_M_parent;
            }
            sibling->_M_color = parent->_M_color;
            parent->_M_color = child(sibling, !side)->_M_color = std::_S_black;
            rotate(parent, side, header);
            return;
        }
        sibling->_M_color = std::_S_red;
        if (is_red(parent)) {
            parent->_M_color = std::_S_black;
            return;
        }
        side = parent->_M_parent->_M_right == parent;
        parent = parent->_M_parent;
    }
}

}  // namespace

namespace std {

Node* _Rb_tree_increment(Node* node) noexcept {
    return neighbour(node, right_side);
}

const Node* _Rb_tree_increment(const Node* node) noexcept {
    return _Rb_tree_increment(const_cast<Node*>(node));
}

Node* _Rb_tree_decrement(Node* node) noexcept {
    return is_red(node) && is_root_or_header(node) ? node->_M_right : neighbour(node, left_side);
}

const Node* _Rb_tree_decrement(const Node* node) noexcept {
    return _Rb_tree_decrement(const_cast<Node*>(node));
}

void _Rb_tree_insert_and_rebalance(bool to_left, Node* node, Node* parent, Node& header) noexcept {
    node->_M_left = node->_M_right = nullptr;
    node->_M_parent = parent;
    if (parent == &header) {
        node->_M_color = _S_black;
        header._M_parent = header._M_left = header._M_right = node;
        return;
    }
    node->_M_color = _S_red;
    child(parent, !to_left) = node;
    if (child(&header, !to_left) == parent) {
        child(&header, !to_left) = node;
    }
    while (is_red(parent)) {
        Node* grandparent = parent->_M_parent;
        const bool side = grandparent->_M_right == parent;
        Node* uncle = child(grandparent, !side);
        if (!is_red(uncle)) {
            if (node != child(parent, side)) {
                rotate(parent, side, header);
                parent = node;
            }
            parent->_M_color = _S_black;
            grandparent->_M_color = _S_red;
            rotate(grandparent, !side, header);
            return;
        }
        parent->_M_color = uncle->_M_color = _S_black;
        node = grandparent;
        parent = node->_M_parent;
        if (parent == &header) {
            return;
        }
        node->_M_color = _S_red;
    }
}

Node* _Rb_tree_rebalance_for_erase(Node* const node, Node& header) noexcept {
    if (header._M_left == node) {
        header._M_left = neighbour(node, right_side);
    }
    if (header._M_right == node) {
        header._M_right = neighbour(node, left_side);
    }
    // The node or its successor has at most one child. That one is taken out.
    Node* taken = node->_M_left != nullptr && node->_M_right != nullptr
                      ? extreme(node->_M_right, left_side)
                      : node;
    Node* orphan = taken->_M_left != nullptr ? taken->_M_left : taken->_M_right;
    Node* parent = taken->_M_parent;
    const bool side = parent->_M_right == taken;
    const bool was_black = !is_red(taken);
    replace(taken, orphan, header);
    if (taken != node) {
        replace(node, taken, header);
        attach(taken, left_side, node->_M_left);
        attach(taken, right_side, node->_M_right);
        taken->_M_color = node->_M_color;
        parent = parent == node ? taken : parent;
    }
    if (orphan != nullptr) {
        orphan->_M_color = _S_black;
    } else if (was_black) {
        restore_black_height(parent, side, header);
    }
    return node;
}

}  // namespace std

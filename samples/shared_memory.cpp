// The host builds a search tree out of pointers, and a kernel searches it as it is.
#include <oclpp/oclpp.hpp>

#include <cstdio>

using namespace oclpp;

struct Node {
    Node* below;
    Node* above;
    int key;
};

constexpr const char* source = R"(
typedef struct Node { global struct Node* below; global struct Node* above; int key; } Node;

kernel void depth_of(global const Node* node, global int* keys) {
    const int key = keys[get_global_id(0)];
    int depth = 0;
    for (; node != 0 && node->key != key; ++depth) node = key < node->key ? node->below : node->above;
    keys[get_global_id(0)] = node != 0 ? depth : -1;
})";

int main() {
    const auto pq = ProQue::builder().src(source).build();
    if (!pq.device().supports_svm()) {
        std::puts("this device has no shared virtual memory");
        return 77;
    }
    check_layout<Node>(pq.program(), "Node", {{"above", &Node::above}, {"key", &Node::key}});

    SvmVector<Node> nodes({{{}, {}, 50}, {{}, {}, 20}, {{}, {}, 70}, {{}, {}, 30}, {{}, {}, 25}},
                          pq.context());
    Node* root = nullptr;
    for (Node& node : nodes) {
        Node** place = &root;
        while (*place != nullptr) {
            place = node.key < (*place)->key ? &(*place)->below : &(*place)->above;
        }
        *place = &node;
    }

    const SvmVector<int> keys({50, 25, 60}, pq.context());
    pq.kernel_builder("depth_of").args(svm_pointer(root), keys).for_each(keys.size()).build().enq();
    pq.finish();
    std::printf("depths: %d %d %d\n", keys[0], keys[1], keys[2]);
}

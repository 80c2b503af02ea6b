// Gathers a thread's items into packs, much as a GPU gathers threads into warps.
//
// Eight fibers each run an operation's ordinary code, on one item after another. A fiber that comes
// to a costly function, such as the Miller loop, waits there. When all fibers wait, that function
// is computed for all of its callers at once. So an operation needs no code of its own for packs,
// and an item that is refused just makes room for the next.
#pragma once

#include <sys/mman.h>
#include <ucontext.h>

#include "gapsbench/base/pack.hpp"

namespace gapsbench {

// The functions at which fibers wait. Where they wait at several, the cheapest is computed first,
// so that the fibers which lag catch up, and the costliest function gets a full pack.
enum class PackCost : std::uint8_t { inversion, fixed_base, variable_base, miller, final_exp };

// One item's call of such a function. The caller derives from this to add its arguments.
struct PackCall {
  // Computes the first `count` calls. The remaining lanes repeat the first call.
  void (*compute)(const PerItem<PackCall*>& calls, int count);
  const void* shared;  // What the calls of one pack must have in common, such as a table.
  PackCost cost;
  int fewest;  // With fewer callers than this, each is faster on its own.
  bool computed = false;
};

// A pack costs as much as two or three items do on their own. The model is there to be tested, so
// it takes even a lone item.
template <class Config>
inline constexpr int fewest_in_pack = Config::cpu_pack == CpuPack::model ? 1 : 3;

class PackScheduler {
 public:
  static constexpr std::size_t stack_bytes = 4 << 20;  // Of each fiber.

  // Calls body(item, fiber) for each item below `count`. `fiber` is below pack_lanes, and no two
  // items have the same one at the same time. Returns false, and does nothing, if the system
  // refuses the memory for the stacks.
  template <class Body>
  static bool run(u32 count, const Body& body) {
    if (stacks() == nullptr) return false;
    PackScheduler scheduler(count, &body, [](const void* erased, u32 item, int fiber) {
      (*static_cast<const Body*>(erased))(item, fiber);
    });
    running = &scheduler;
    take_items();  // Fiber 0 is the calling thread itself.
    running = nullptr;
    return true;
  }

  // Waits for other items that make the same call. Returns whether it has been computed. If not,
  // the caller must compute it alone.
  static bool join(PackCall& call) {
    if (running == nullptr) return false;
    running->waiting_[running->current_] = &call;
    running->pass_on();
    return call.computed;
  }

 private:
  using Run = void (*)(const void* body, u32 item, int fiber);

  // The stacks of a thread's fibers, each above a page that stops an overflow. The system commits
  // only the pages that are used.
  class Stacks {
   public:
    static constexpr std::size_t guard_bytes = 64 << 10;

    Stacks()
        : memory_(mmap(nullptr, bytes, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0)) {
      for (int i = 0; first() != nullptr && i < pack_lanes - 1; ++i) {
        mprotect(first() + i * stack_bytes, guard_bytes, PROT_NONE);
      }
    }
    Stacks(const Stacks&) = delete;
    Stacks& operator=(const Stacks&) = delete;
    ~Stacks() {
      if (first() != nullptr) munmap(memory_, bytes);
    }

    std::byte* first() const {
      return memory_ == MAP_FAILED ? nullptr : static_cast<std::byte*>(memory_);
    }

   private:
    static constexpr std::size_t bytes = (pack_lanes - 1) * stack_bytes;
    void* memory_;
  };

  static std::byte* stacks() {
    thread_local const Stacks of_thread;
    return of_thread.first();
  }

  PackScheduler(u32 count, const void* body, Run run) : count_(count), body_(body), run_(run) {}

  // The work of each fiber. Only fiber 0 returns from this, once all have finished.
  static void take_items() {
    PackScheduler& self = *running;
    const int fiber = self.current_;
    while (self.next_item_ < self.count_) self.run_(self.body_, self.next_item_++, fiber);
    self.finished_[fiber] = true;
    self.pass_on();
  }

  // Lets the next fiber run, because the current one waits or has finished.
  void pass_on() {
    int next = ready_fiber();
    if (next < 0 && started_ < pack_lanes && next_item_ < count_) next = start_fiber();
    if (next < 0) next = compute_cheapest_call() ? ready_fiber() : 0;
    const int own = std::exchange(current_, next);
    if (next != own) swapcontext(&contexts_[own], &contexts_[next]);
  }

  // Returns a fiber that can go on, or -1. The current one is preferred, which spares a switch.
  int ready_fiber() const {
    for (int i = 0; i < started_; ++i) {
      const int fiber = (current_ + i) % started_;
      if (waiting_[fiber] == nullptr && !finished_[fiber]) return fiber;
    }
    return -1;
  }

  int start_fiber() {
    ucontext_t& context = contexts_[started_];
    getcontext(&context);
    context.uc_link = nullptr;
    context.uc_stack.ss_sp = stacks() + (started_ - 1) * stack_bytes + Stacks::guard_bytes;
    context.uc_stack.ss_size = stack_bytes - Stacks::guard_bytes;
    makecontext(&context, take_items, 0);
    return started_++;
  }

  // Releases the fibers that wait at the cheapest function. Returns false if none waits.
  bool compute_cheapest_call() {
    PackCall* first = nullptr;
    for (PackCall* call : waiting_) {
      if (call != nullptr && (first == nullptr || call->cost < first->cost)) first = call;
    }
    if (first == nullptr) return false;

    PerItem<PackCall*> calls;
    int count = 0;
    for (PackCall*& call : waiting_) {
      if (call != nullptr && call->compute == first->compute && call->shared == first->shared) {
        calls.of[count++] = std::exchange(call, nullptr);
      }
    }
    if (count < first->fewest) return true;
    for (int i = count; i < pack_lanes; ++i) calls.of[i] = first;
    running = nullptr;  // A pack's own work waits for nobody.
    first->compute(calls, count);
    running = this;
    for (PackCall* call : calls.of) call->computed = true;
    return true;
  }

  static inline thread_local PackScheduler* running = nullptr;

  u32 count_;
  u32 next_item_ = 0;
  const void* body_;
  Run run_;
  int current_ = 0;
  int started_ = 1;
  PackCall* waiting_[pack_lanes] = {};
  bool finished_[pack_lanes] = {};
  ucontext_t contexts_[pack_lanes];
};

}  // namespace gapsbench

// The class through which other threads hand answered jobs and new connections to a network thread.
#pragma once

#include <sys/eventfd.h>

#include <mutex>

#include "server/job.hpp"

namespace gapsbench {

struct NewConnection {
  Descriptor socket;
  std::shared_ptr<ConnectionSlot> connection_slot;
};

class Mailbox {
 public:
  struct Mail {
    std::vector<Job> answered;
    std::vector<NewConnection> new_connections;
    bool stop = false;
  };

  // A descriptor that signals new mail to an edge-triggered poller, and so need not be read.
  int descriptor() const { return wakeup_.get(); }

  // Calls change(mail) under the lock, and wakes the network thread.
  template <class Change>
  void post(const Change& change) {
    std::unique_lock lock(mutex_);
    change(mail_);
    const bool is_first = !std::exchange(has_mail_, true);
    lock.unlock();
    if (is_first) eventfd_write(wakeup_.get(), 1);
  }

  // Returns all the mail, and empties the mailbox.
  Mail collect() {
    const std::scoped_lock lock(mutex_);
    has_mail_ = false;
    return std::exchange(mail_, {});
  }

 private:
  Descriptor wakeup_{checked(eventfd(0, EFD_NONBLOCK), "make an eventfd")};
  std::mutex mutex_;
  Mail mail_;
  bool has_mail_ = false;
};

}  // namespace gapsbench

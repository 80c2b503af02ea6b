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

  // A descriptor that is readable while there is mail.
  int descriptor() const { return wakeup_.get(); }

  // Calls change(mail) under the lock, and wakes the network thread.
  template <class Change>
  void post(const Change& change) {
    const std::scoped_lock lock(mutex_);
    change(mail_);
    if (!std::exchange(has_mail_, true)) eventfd_write(wakeup_.get(), 1);
  }

  // Returns all the mail, and empties the mailbox.
  Mail collect() {
    const std::scoped_lock lock(mutex_);
    wakeup_.clear();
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

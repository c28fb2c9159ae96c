//! Keeps the number of requests under way to one host small.

use std::sync::{Condvar, Mutex, PoisonError};

const REQUESTS_PER_HOST: usize = 4;

#[derive(Default)]
pub struct Slots {
    taken: Mutex<Vec<String>>,
    freed: Condvar,
}

pub struct Slot<'a>(&'a Slots, &'a str);

impl Slots {
    pub fn take<'a>(&'a self, host: &'a str) -> Slot<'a> {
        let taken = self.taken.lock().unwrap_or_else(PoisonError::into_inner);
        let is_full =
            |taken: &mut Vec<String>| taken.iter().filter(|other| *other == host).count() >= REQUESTS_PER_HOST;
        self.freed.wait_while(taken, is_full).unwrap_or_else(PoisonError::into_inner).push(host.to_owned());
        Slot(self, host)
    }
}

impl Drop for Slot<'_> {
    fn drop(&mut self) {
        let mut taken = self.0.taken.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(position) = taken.iter().position(|host| host == self.1) {
            taken.swap_remove(position);
        }
        self.0.freed.notify_all();
    }
}

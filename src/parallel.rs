//! Works on all cores and keeps the order of the input.

use std::collections::VecDeque;
use std::sync::mpsc;

/// Bounds memory on a machine with many cores.
const MOST_PENDING: usize = 24;

/// Gives each item to `work` and the results, in order, to `consume`. Only a few are held at a time.
///
/// A job of one item starts no thread. `threads` of zero means one per core.
pub fn in_order<T: Send, R: Send, E>(
    items: impl IntoIterator<Item = T>,
    threads: usize,
    work: impl Fn(T) -> R + Sync,
    mut consume: impl FnMut(R) -> Result<(), E>,
) -> Result<(), E> {
    let mut items = items.into_iter().peekable();
    let Some(first) = items.next() else { return Ok(()) };
    let pool = items
        .peek()
        .filter(|_| threads != 1)
        .and_then(|_| rayon::ThreadPoolBuilder::new().num_threads(threads).build().ok());
    let mut items = std::iter::once(first).chain(items);
    let Some(pool) = pool else {
        return items.try_for_each(|item| consume(work(item)));
    };
    let work = &work;
    pool.in_place_scope_fifo(|scope| {
        let mut pending = VecDeque::new();
        loop {
            while pending.len() < MOST_PENDING.min(2 * pool.current_num_threads() + 2)
                && let Some(item) = items.next()
            {
                let (sender, receiver) = mpsc::sync_channel(1);
                // Nobody listens once `consume` has failed.
                scope.spawn_fifo(move |_| drop(sender.send(work(item))));
                pending.push_back(receiver);
            }
            match pending.pop_front().and_then(|receiver| receiver.recv().ok()) {
                Some(result) => consume(result)?,
                None => return Ok(()),
            }
        }
    })
}

/// [`in_order`], collected.
pub fn map<T: Send, R: Send>(
    items: impl IntoIterator<Item = T>,
    threads: usize,
    work: impl Fn(T) -> R + Sync,
) -> Vec<R> {
    let mut results = Vec::new();
    let Ok(()) = in_order(items, threads, work, |result| {
        results.push(result);
        Ok::<(), std::convert::Infallible>(())
    });
    results
}

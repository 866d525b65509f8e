//! Work that waits much of its time, a few at once.

use futures_util::{StreamExt, stream};

/// Pages spend much of their time waiting, so a few more than there are cores keeps the machine busy.
fn workers() -> usize {
    std::thread::available_parallelism().map_or(3, |cores| (cores.get() + 1).min(6))
}

/// The results of a few at a time, in the order given.
pub async fn in_parallel<F: Future>(work: impl IntoIterator<Item = F>) -> Vec<F::Output> {
    let numbered: Vec<_> = work
        .into_iter()
        .enumerate()
        .map(|(index, one)| async move { (index, Box::pin(one).await) })
        .collect();
    let mut results: Vec<_> = stream::iter(numbered).buffer_unordered(workers()).collect().await;
    results.sort_by_key(|(index, _)| *index);
    results.into_iter().map(|(_, result)| result).collect()
}

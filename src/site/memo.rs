use std::collections::HashMap;
use std::hash::Hash;
use std::sync::{Arc, Mutex};

use tokio::sync::OnceCell;

use crate::driver::lock;

/// Works each value out once, however many ask at the same time.
pub(super) struct Memo<K, V>(Mutex<HashMap<K, Arc<OnceCell<V>>>>);

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K: Clone + Eq + Hash, V: Clone> Memo<K, V> {
    pub async fn get<F: Future<Output = V>>(&self, key: &K, make: impl FnOnce() -> F) -> V {
        let cell = lock(&self.0).entry(key.clone()).or_default().clone();
        cell.get_or_init(make).await.clone()
    }
}

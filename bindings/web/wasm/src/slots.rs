//! Objects that the host names by a number.

const STALE: &str = "the host passes only handles that are in use";

pub(crate) struct Slots<T> {
    items: Vec<Option<T>>,
    vacant: Vec<usize>,
}

impl<T> Default for Slots<T> {
    fn default() -> Self {
        Slots { items: Vec::new(), vacant: Vec::new() }
    }
}

impl<T> Slots<T> {
    pub(crate) fn len(&self) -> usize {
        self.items.len() - self.vacant.len()
    }

    pub(crate) fn insert(&mut self, item: T) -> i32 {
        let handle = self.vacant.pop().unwrap_or_else(|| {
            self.items.push(None);
            self.items.len() - 1
        });
        self.put(handle, item);
        handle as i32
    }

    pub(crate) fn remove(&mut self, handle: usize) {
        self.take(handle);
        self.vacant.push(handle);
    }

    pub(crate) fn get(&mut self, handle: usize) -> &mut T {
        self.items[handle].as_mut().expect(STALE)
    }

    /// Lends an item out. Its handle stays in use.
    pub(crate) fn take(&mut self, handle: usize) -> T {
        self.items[handle].take().expect(STALE)
    }

    pub(crate) fn put(&mut self, handle: usize, item: T) {
        self.items[handle] = Some(item);
    }
}

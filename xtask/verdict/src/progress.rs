//! What this process is working on, so that a command can report it when it takes long.

use std::cell::Cell;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::time::{Duration, Instant};

/// Work that ends sooner than this is not reported.
const DELAY: Duration = Duration::from_secs(2);

/// The activities in the order in which they started.
static ACTIVITIES: Mutex<Vec<Weak<Activity>>> = Mutex::new(Vec::new());

thread_local!(static IS_HIDDEN: Cell<bool> = const { Cell::new(false) });

pub struct Activity {
    /// Such as `building the dependencies`.
    pub text: String,
    start: Instant,
    counter: Mutex<String>,
}

/// The activity lasts until the result is dropped.
#[must_use]
pub fn start(text: impl Into<String>) -> Arc<Activity> {
    let activity = Activity { text: text.into(), start: Instant::now(), counter: Mutex::default() };
    let activity = Arc::new(activity);
    if !IS_HIDDEN.get() {
        let mut all = lock(&ACTIVITIES);
        all.retain(|other| other.strong_count() > 0);
        all.push(Arc::downgrade(&activity));
    }
    activity
}

/// For a background thread that the user is not waiting for.
pub fn hide_this_thread() {
    IS_HIDDEN.set(true);
}

/// The newest activity, if the oldest one has taken long.
pub fn current() -> Option<Arc<Activity>> {
    let mut all: Vec<_> = lock(&ACTIVITIES).iter().filter_map(Weak::upgrade).collect();
    if all.first()?.start.elapsed() < DELAY { None } else { all.pop() }
}

impl Activity {
    /// Sets a text that changes often, such as `(round 7 of 1000)`. Only a terminal shows it.
    pub fn set_counter(&self, text: String) {
        *lock(&self.counter) = text;
    }

    pub fn counter(&self) -> String {
        lock(&self.counter).clone()
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

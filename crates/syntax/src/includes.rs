/// Where `#include` finds its files.
pub trait Includes {
    /// The text at `path`, which is the included name joined to the includer's folder or to one
    /// given with `-I`. `None` sends the search on to the next folder.
    fn read(&mut self, path: &str) -> Option<String>;
}

impl<F: FnMut(&str) -> Option<String>> Includes for F {
    fn read(&mut self, path: &str) -> Option<String> {
        self(path)
    }
}

/// For a source that must stand alone.
pub struct NoIncludes;

impl Includes for NoIncludes {
    fn read(&mut self, _: &str) -> Option<String> {
        None
    }
}

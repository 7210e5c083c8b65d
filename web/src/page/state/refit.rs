//! Fitting a job that was written for one picture to a picture of another size.

use clport_job::edit;
use clport_source::Diagnostic;

type Size = [u64; 2];

/// Replaces each size in `job` that is plainly the old picture's: shapes, ranges and arguments.
pub fn refit(job: String, old: Size, new: Size) -> Result<String, Diagnostic> {
    let mut refit = Refit { job, old, new };
    for buffer in edit::keys(&refit.job, &["buffers"]) {
        refit.buffer(&buffer)?;
    }
    for launch in 0..edit::launches_have_code(&refit.job).len() {
        refit.launch(&launch.to_string())?;
    }
    Ok(refit.job)
}

struct Refit {
    job: String,
    old: Size,
    new: Size,
}

impl Refit {
    fn buffer(&mut self, name: &str) -> Result<(), Diagnostic> {
        let ([width, height], [new_width, new_height]) = (self.old, self.new);
        self.replace(&["buffers", name, "len"], width * height, new_width * new_height)?;
        for (d, side) in ["width", "height"].into_iter().enumerate() {
            self.replace(&["buffers", name, "image", side], self.old[d], self.new[d])?;
        }
        let shape = ["0", "1"].map(|d| self.number(&["buffers", name, "shape", d]).unwrap_or(0));
        let shape = match shape {
            _ if shape == self.old => self.new,
            _ if shape == [height, width] => [new_height, new_width],
            _ => return Ok(()),
        };
        self.set(&["buffers", name, "shape"], format!("{shape:?}"))
    }

    fn launch(&mut self, launch: &str) -> Result<(), Diagnostic> {
        let (old_area, new_area) = (self.old[0] * self.old[1], self.new[0] * self.new[1]);
        let named = edit::keys(&self.job, &["launch", launch, "args"]);
        let positions = (0..).map(|n: usize| n.to_string());
        let listed = positions
            .take_while(|n| edit::get(&self.job, &["launch", launch, "args", n]).is_some());
        // A kernel that is told the size can guard against spare work-items.
        let mut told = 0;
        for key in listed.chain(named).collect::<Vec<_>>() {
            let path = ["launch", launch, "args", &key];
            // Of a square's two equal sides, the width comes first.
            let side = told % 2;
            let replaced = self.replace(&path, self.old[side], self.new[side])?
                || self.replace(&path, self.old[1 - side], self.new[1 - side])?
                || self.replace(&path, old_area, new_area)?;
            told += usize::from(replaced);
        }
        let is_flat = self.number(&["launch", launch, "global", "1"]).is_none();
        let ranges = [("0", self.old[0], self.new[0]), ("1", self.old[1], self.new[1])];
        let flat = [("0", old_area, new_area)];
        for &(d, old, new) in if is_flat { &flat[..] } else { &ranges } {
            let local = self
                .number(&["launch", launch, "local", d])
                .filter(|&size| told > 0 && size > 0)
                .unwrap_or(1);
            self.replace(
                &["launch", launch, "global", d],
                old.next_multiple_of(local),
                new.next_multiple_of(local),
            )?;
        }
        Ok(())
    }

    fn number(&self, path: &[&str]) -> Option<u64> {
        edit::get(&self.job, path)?.replace('_', "").parse().ok()
    }

    fn replace(&mut self, path: &[&str], old: u64, new: u64) -> Result<bool, Diagnostic> {
        let matches = self.number(path) == Some(old);
        if matches {
            self.set(path, new.to_string())?;
        }
        Ok(matches)
    }

    fn set(&mut self, path: &[&str], value: String) -> Result<(), Diagnostic> {
        edit::set(&self.job, path, &value).map(|job| self.job = job)
    }
}

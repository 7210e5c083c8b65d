//! A generated job. Any statement may be removed from it, and it stays valid and defined.

#[derive(Clone)]
pub enum Node {
    Line(String),
    /// A statement that holds others: its opening text, those, and its closing text.
    Block(String, Vec<Node>, String),
    /// Parts of one statement, such as the arms of an `if`, that can only go together.
    Fixed(Vec<Node>),
}

#[derive(Clone)]
pub struct Program {
    pub seed: u64,
    pub(crate) code: Node,
    /// The rest of the job file.
    pub(crate) launch: String,
}

impl Program {
    pub fn job(&self) -> String {
        let mut code = String::new();
        self.code.write(0, &mut code);
        format!(
            "title = \"Generated from seed {}\"\ncode = '''\n{code}'''\n{}",
            self.seed, self.launch
        )
    }

    /// Removes statements for as long as `fails` holds.
    pub fn shrink(mut self, mut fails: impl FnMut(&Program) -> bool) -> Program {
        let mut next = 0;
        loop {
            let mut smaller = self.clone();
            if !smaller.code.remove(&mut { next }) {
                return self;
            }
            if fails(&smaller) { self = smaller } else { next += 1 }
        }
    }
}

impl Node {
    fn write(&self, depth: usize, out: &mut String) {
        let line = |text: &str, out: &mut String| {
            out.extend(text.lines().map(|line| format!("{}{line}\n", "    ".repeat(depth))))
        };
        match self {
            Node::Line(text) => line(text, out),
            Node::Block(open, children, close) => {
                line(open, out);
                children.iter().for_each(|child| child.write(depth + 1, out));
                line(close, out);
            }
            Node::Fixed(parts) => parts.iter().for_each(|part| part.write(depth, out)),
        }
    }

    /// Removes the statement after `skip` others, outer ones first. False if there are too few.
    fn remove(&mut self, skip: &mut usize) -> bool {
        match self {
            Node::Line(_) => false,
            Node::Fixed(parts) => parts.iter_mut().any(|part| part.remove(skip)),
            Node::Block(_, children, _) if *skip < children.len() => {
                children.remove(*skip);
                true
            }
            Node::Block(_, children, _) => {
                *skip -= children.len();
                children.iter_mut().any(|child| child.remove(skip))
            }
        }
    }
}

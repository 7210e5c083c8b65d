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
            "title = \"Generated from seed {}\"\noptions = \"-cl-std=CL3.0\"\ncode = '''\n{code}'''\n{}",
            self.seed, self.launch
        )
    }

    /// Removes statements for as long as it fails. `fail` judges many programs at once, since starting
    /// a driver costs more than running one.
    pub fn shrink(mut self, fail: impl Fn(&[Program]) -> Vec<bool>) -> Program {
        loop {
            let mut paths = Vec::new();
            self.code.statements(&mut Vec::new(), &mut paths);
            let without = |program: &mut Program, path: &Vec<usize>| {
                program.code.remove(path);
                Some(program.clone())
            };
            let singles: Vec<_> =
                paths.iter().filter_map(|path| without(&mut self.clone(), path)).collect();
            let needless =
                paths.iter().zip(fail(&singles)).filter(|(_, fails)| *fails).map(|(path, _)| path);
            let smaller: Vec<_> = needless.scan(self.clone(), without).collect();
            match fail(&smaller).into_iter().zip(smaller).rfind(|(fails, _)| *fails) {
                Some((_, smallest)) => self = smallest,
                None => return self,
            }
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

    /// Adds the path to each statement that can be removed.
    fn statements(&self, path: &mut Vec<usize>, found: &mut Vec<Vec<usize>>) {
        let (Node::Block(_, children, _) | Node::Fixed(children)) = self else { return };
        for (index, child) in children.iter().enumerate() {
            path.push(index);
            let is_removed = matches!(child, Node::Fixed(parts) if parts.is_empty());
            found.extend((matches!(self, Node::Block(..)) && !is_removed).then(|| path.clone()));
            child.statements(path, found);
            path.pop();
        }
    }

    /// Leaves an empty node, so that other paths stay valid.
    fn remove(&mut self, path: &[usize]) {
        match (path.split_first(), &mut *self) {
            (None, _) => *self = Node::Fixed(Vec::new()),
            (Some((&index, rest)), Node::Block(_, children, _) | Node::Fixed(children))
                if index < children.len() =>
            {
                children[index].remove(rest);
            }
            _ => {}
        }
    }
}

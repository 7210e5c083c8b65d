use crate::TypeId;

/// The format of one `printf` call, checked against its arguments. The host does the formatting.
#[derive(Clone, Debug, PartialEq)]
pub struct Format {
    /// With the string literals of its `%s` already in place.
    pub text: String,
    /// Scalars and vectors. A `float` stays one: it is not promoted to `double`.
    pub arguments: Vec<TypeId>,
}

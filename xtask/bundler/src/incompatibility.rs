//! A reason why some code may behave differently in the bundle than under cargo.
//!
//! A stage inserts it into the source as a comment. The file is held back only if the item that
//! contains the comment is kept.

const START: &str = "/*incompatible:";

#[derive(Clone, Copy, PartialEq)]
pub enum Incompatibility {
    DropOrder,
    OldMacro,
    Feature,
}

impl Incompatibility {
    const ALL: [Self; 3] = [Self::DropOrder, Self::OldMacro, Self::Feature];

    pub fn comment(self) -> String {
        format!(" {START}{}*/", self as u8)
    }

    /// Each incompatibility in `text`, with its byte offset.
    pub fn all_in(text: &str) -> impl Iterator<Item = (usize, Self)> {
        text.match_indices(START).filter_map(|(at, _)| {
            let is_here = |incompatibility: &Self| {
                text[at..].starts_with(incompatibility.comment().trim_start())
            };
            Some((at, Self::ALL.into_iter().find(is_here)?))
        })
    }

    /// The part of the message that follows the item's name.
    pub fn words(self) -> &'static str {
        match self {
            Self::DropOrder => {
                "may drop a temporary earlier in edition 2024: migrate its crate to that edition"
            }
            Self::OldMacro => {
                "calls `into_iter`, which changed for arrays in edition 2021: migrate its crate \
            to that edition"
            }
            Self::Feature => {
                "tests a feature that cannot be resolved in a single file, so it may take a \
            different branch than it does under cargo"
            }
        }
    }
}

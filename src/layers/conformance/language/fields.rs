//! The fields that most forms have.

use super::{Terms, Token, words};

static FIELDS: [Terms; 7] = [
    Terms::new("email, e mail, email address, mail, thư điện tử, địa chỉ email"),
    Terms::new("phone, phone number, telephone, tel, mobile, điện thoại, số điện thoại, sđt"),
    Terms::new("password, mật khẩu"),
    Terms::new("subject, topic, chủ đề, tiêu đề"),
    Terms::new("message, comment, comments, textarea, tin nhắn, lời nhắn, nội dung"),
    Terms::new("name, full name, fullname, firstname, tên, họ tên, họ và tên"),
    Terms::new("date, ngày"),
];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct FieldMeaning(usize);

impl FieldMeaning {
    pub const EMAIL: Self = Self(0);
    pub const PASSWORD: Self = Self(2);
    pub const MESSAGE: Self = Self(4);
    pub const DATE: Self = Self(6);

    /// The field whose name starts at `start`, and where that name ends.
    pub fn at(tokens: &[Token], start: usize) -> Option<(Self, usize)> {
        FIELDS.iter().enumerate().find_map(|(field, terms)| Some((Self(field), terms.at(tokens, start)?)))
    }

    /// The field that a label, a name or a type stands for.
    pub fn of(description: &str) -> Option<Self> {
        let words = words(description);
        FIELDS.iter().position(|terms| terms.any(&words)).map(Self)
    }
}

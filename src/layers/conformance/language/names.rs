//! The names of pages, forms, buttons and sections, and which of them mean the same.

use std::collections::HashMap;
use std::sync::LazyLock;

use super::words;

/// What is known about the thing behind a well-known name.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Trait {
    /// A page or a section that any visitor reaches. Those of one family may stand in for each other.
    Place(Family),
    /// A page that shows only after a visitor has done something.
    Earned,
    /// A page that nobody counts.
    Incidental,
    /// A part of a page.
    Region,
    Action,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Family {
    Alone,
    People,
    Offer,
    Writing,
    Showcase,
    Help,
    Joining,
}

use Family::{Alone, Help, Joining, Offer, People, Showcase, Writing};
use Trait::{Action, Earned, Incidental, Place, Region};

/// Each row's first name stands for it.
const MEANINGS: &[(Trait, &str)] = &[
    (Place(Alone), "home, homepage, index, landing, main, front, base, trang chủ, chủ, trang chính"),
    (Place(People), "about, story, who we are, bio, giới thiệu, về chúng tôi, về tôi, câu chuyện"),
    (Place(People), "team, staff, people, meet the team, đội ngũ, nhân sự"),
    (Place(Alone), "contact, get in touch, reach, write to, say hello, enquiry, inquiry, liên hệ, liên lạc"),
    (Place(Offer), "services, what we do, solutions, treatments, dịch vụ"),
    (Place(Offer), "products, catalog, catalogue, sản phẩm"),
    (Place(Offer), "shop, store, cửa hàng"),
    (Place(Offer), "menu, thực đơn"),
    (Place(Alone), "pricing, prices, rates, plans, bảng giá, giá, giá cả"),
    (Place(Alone), "features, tính năng"),
    (Place(Alone), "courses, classes, lessons, khóa học, lớp học"),
    (Place(Writing), "blog, posts, articles, journal, bài viết"),
    (Place(Writing), "news, tin tức"),
    (Place(Showcase), "gallery, photos, pictures, thư viện, thư viện ảnh, hình ảnh, bộ sưu tập"),
    (Place(Showcase), "portfolio, work, projects, case studies, dự án"),
    (Place(Help), "faq, frequently asked questions, questions, hỏi đáp, câu hỏi thường gặp"),
    (Place(Help), "help, support, trợ giúp, hỗ trợ"),
    (Place(Help), "docs, documentation, tài liệu"),
    (Place(Alone), "careers, jobs, tuyển dụng"),
    (Place(Alone), "events, sự kiện"),
    (Place(Alone), "schedule, programme, agenda, timetable, lịch trình"),
    (Place(Alone), "testimonials, reviews, đánh giá, cảm nhận, nhận xét"),
    (Place(Alone), "privacy, privacy policy, chính sách bảo mật, quyền riêng tư"),
    (Place(Alone), "terms, terms of service, terms of use, terms and conditions, điều khoản"),
    (
        Place(Alone),
        "booking, book, book now, book a table, book a room, reservation, reserve, appointment, đặt bàn, đặt lịch, đặt phòng, đặt chỗ",
    ),
    (Place(Offer), "order, order now, đặt hàng, đặt món"),
    (Place(Alone), "feedback, góp ý, phản hồi"),
    (Place(Alone), "search, tìm kiếm"),
    (Place(Joining), "login, log in, sign in, đăng nhập"),
    (Place(Joining), "sign up, register, registration, create account, đăng ký, đăng kí"),
    (
        Place(Joining),
        "newsletter, subscribe, subscription, newsletter sign up, nhận tin, bản tin, đăng ký nhận tin",
    ),
    (Earned, "cart, basket, shopping cart, giỏ hàng"),
    (Earned, "checkout, payment, thanh toán"),
    (Earned, "dashboard, bảng điều khiển"),
    (Earned, "profile, account, hồ sơ, tài khoản"),
    (Earned, "settings, preferences, cài đặt"),
    (Earned, "admin, quản trị"),
    (Earned, "detail, product detail, chi tiết, chi tiết sản phẩm"),
    (Earned, "results, kết quả"),
    (Incidental, "thanks, thank you, success, confirmation, cảm ơn"),
    (Incidental, "404, not found, error"),
    (Region, "hero, banner"),
    (Region, "header, navigation, nav, navbar, đầu trang"),
    (Region, "footer, chân trang"),
    (Action, "restart, play again, new game, try again, retry, replay, chơi lại"),
    (Action, "start, play, start game, bắt đầu"),
    (Action, "pause, tạm dừng"),
    (Action, "reset, clear, đặt lại"),
    (Action, "undo, hoàn tác"),
    (Action, "submit, send, gửi"),
    (Action, "add to cart, add to basket, add to bag, thêm vào giỏ, thêm vào giỏ hàng"),
    (Action, "buy, buy now, mua ngay"),
    (Action, "download, tải xuống, tải về"),
    (Action, "save, lưu"),
];

/// Words that do not tell one name from another.
const IDLE: &[&str] = &["a", "an", "the", "our", "my", "us", "me", "and", "page", "section", "trang"];

/// The index in `MEANINGS` of each name, written as one word.
static KNOWN: LazyLock<HashMap<String, usize>> = LazyLock::new(|| {
    let rows = MEANINGS.iter().enumerate();
    rows.flat_map(|(row, (_, names))| names.split(',').map(move |name| (stems(name).concat(), row))).collect()
});

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Likeness {
    Unlike,
    /// The name, or one that means the same, is part of the other.
    Within,
    Synonym,
    Same,
}

/// A name apart from letter case, accents, spacing and plurals: `gioi-thieu` is `Giới thiệu`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Name {
    stems: Vec<String>,
    meaning: Option<usize>,
}

impl Name {
    pub fn new(written: &str) -> Self {
        let stems = stems(written);
        Self { meaning: KNOWN.get(&stems.concat()).copied(), stems }
    }

    /// The same for every spelling and synonym.
    pub fn key(&self) -> String {
        self.meaning().map_or_else(|| self.stems.concat(), str::to_owned)
    }

    /// The English word for a well-known name.
    pub fn meaning(&self) -> Option<&'static str> {
        MEANINGS[self.meaning?].1.split(',').next()
    }

    pub fn known(&self) -> Option<Trait> {
        self.meaning.map(|row| MEANINGS[row].0)
    }

    pub fn is_page(&self) -> bool {
        matches!(self.known(), Some(Place(_) | Earned | Incidental))
    }

    /// Whether both are well known, and neither could stand in for the other.
    pub fn excludes(&self, other: &Self) -> bool {
        match (self.known(), other.known()) {
            (Some(Place(one)), Some(Place(two))) if one == two && one != Alone => false,
            (Some(_), Some(_)) => self.meaning != other.meaning,
            _ => false,
        }
    }

    /// How well `label`, from the site, answers to this name.
    pub fn likeness(&self, label: &Self) -> Likeness {
        let joined = self.stems.concat();
        let answers = |run: &[String]| {
            let run = run.concat();
            // A short synonym, such as `giá` or `work`, is part of too many other names.
            run == joined
                || (run.len() > 4 && self.meaning.is_some() && KNOWN.get(&run).copied() == self.meaning)
        };
        if joined.is_empty() {
            Likeness::Unlike
        } else if joined == label.stems.concat() {
            Likeness::Same
        } else if self.meaning.is_some() && self.meaning == label.meaning {
            Likeness::Synonym
        } else if (1..=self.stems.len().max(4)).any(|length| label.stems.windows(length).any(answers)) {
            Likeness::Within
        } else {
            Likeness::Unlike
        }
    }

    /// The best that any of the labels does.
    pub fn likest<'a>(&self, labels: impl IntoIterator<Item = &'a Self>) -> Likeness {
        labels.into_iter().map(|label| self.likeness(label)).max().unwrap_or(Likeness::Unlike)
    }

    /// Whether the two could be names for one thing: of one family, or sharing a word.
    pub fn is_akin_to(&self, other: &Self) -> bool {
        let are_known = self.meaning.is_some() && other.meaning.is_some();
        !self.excludes(other)
            && (are_known || self.stems.iter().any(|stem| stem.len() > 3 && other.stems.contains(stem)))
    }

    pub fn is_short(&self) -> bool {
        self.stems.len() <= 5
    }

    /// Whether it is the small print, which a plan seldom lists.
    pub fn is_legal(&self) -> bool {
        matches!(self.meaning(), Some("privacy" | "terms"))
    }
}

fn stems(written: &str) -> Vec<String> {
    let telling =
        words(written).into_iter().map(|word| word.text).filter(|word| !IDLE.contains(&word.as_str()));
    let singular = |word: String| match (word.strip_suffix("ies"), word.strip_suffix('s')) {
        (Some(stem), _) if stem.len() > 2 => format!("{stem}y"),
        (_, Some(stem)) if stem.len() > 2 && !stem.ends_with(['s', 'u']) && stem != "new" => stem.to_owned(),
        _ => word,
    };
    telling.map(singular).collect()
}

//! A small site of several pages, in two languages.

use crate::support::{Project, page};

pub const ENGLISH: [(&str, &str); 4] = [
    ("index.html", "Home"),
    ("story.html", "Our story"),
    ("services.html", "Services"),
    ("contact.html", "Get in touch"),
];
pub const VIETNAMESE: [(&str, &str); 4] = [
    ("index.html", "Trang chủ"),
    ("gioi-thieu.html", "Giới thiệu"),
    ("dich-vu.html", "Dịch vụ"),
    ("lien-he.html", "Liên hệ"),
];

pub const FORM: &str = "<form><label>Name <input name=name></label><label>Email <input type=email name=email></label>\
    <label>Message <textarea name=message></textarea></label><button>Send</button></form>";

pub fn working_form() -> String {
    FORM.replace("<form>", "<form method=post action=\"https://forms.example/f/bakery\">")
}

/// Every page links to every other, and the last holds `form` on its line 3.
pub fn site(plan: &str, pages: &[(&str, &str)], form: &str) -> Project {
    let project = Project::new(&[("PLAN.md", plan)]);
    let menu: String = pages.iter().map(|(file, name)| format!("<a href=\"{file}\">{name}</a> ")).collect();
    for (at, (file, name)) in pages.iter().enumerate() {
        let content = if at + 1 == pages.len() { form } else { "<p>Fresh bread, every day.</p>" };
        project.write(file, page(name, &format!("<nav>{menu}</nav>\n{content}")));
    }
    project
}

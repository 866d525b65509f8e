import { inFile } from '../fault.mjs';
import { click, fill, hides, linksWork, named, on, posts, reads, shows } from '../page-proofs.mjs';
import { bindsItsInput, holdsNoKey, sitemapResolves } from '../source-proofs.mjs';

const books = on(
  'dat-ban.html',
  [fill('#ho-ten', 'Lan'), fill('#dien-thoai', '0912345678'), click('form button')],
  posts('Lan', '0912345678'),
);
const about = 'gioi-thieu/index.html';
const [booking, menu] = [bindsItsInput('php', 'api/dat-ban.php'), bindsItsInput('php', 'api/mon-an.php')];

/** @type {import('../fault.mjs').Site} */
export default {
  name: 'pho',
  served: 'public',
  faults: [
    ...inFile('public/ung-dung.js', [
      [
        'handler',
        'e.target.dataset.loai',
        'e.target.dataset.nhom',
        on('index.html', [click('[data-loai=nuoc]')], hides('.mon.pho')),
      ],
      [
        'handler',
        "khuyenMai.addEventListener('click', () => document.getElementById('uu-dai').toggleAttribute('hidden'));",
        '',
        on('index.html', [click('#khuyen-mai')], shows('#uu-dai')),
      ],
      ['score', '(soLuong * GIA_PHO)', 'GIA_PHO', on('index.html', [fill('#so-luong', '2')], reads('#tong', /110/))],
      [
        'form',
        "await fetch('/api/dat-ban.php', { method: 'POST', body: duLieu }).catch(() => ({ ok: false }))",
        '{ ok: true }',
        books,
      ],
      ['form', "bieuMau.addEventListener('submit'", "bieuMau.addEventListener('onsubmit'", books],
      ['key', 'const GIA_PHO = 55000;', "const GIA_PHO = 55000;\nconst MA_BOT_TELEGRAM = '{{telegram}}';", holdsNoKey],
    ]),
    ...inFile('public/index.html', [
      ['link', '#giờ-mở-cửa', '#gio-mo-cua', linksWork('index.html')],
      ['link', '/dat-ban.html', '/đặt-bàn.html', linksWork('index.html')],
      ['label', 'for="so-luong"', 'for="soluong"', named('index.html', '#so-luong')],
    ]),
    ...inFile('public/dat-ban.html', [
      ['link', '/gioi-thieu/', '/ve-chung-toi/', linksWork('dat-ban.html')],
      ['label', '<label for="ngay">Ngày đến</label>', '<div>Ngày đến</div>', named('dat-ban.html', '#ngay')],
      ['label', '>Số điện thoại</label>', '></label>', named('dat-ban.html', '#dien-thoai')],
    ]),
    ...inFile(`public/${about}`, [
      ['link', '../dat-ban.html', 'dat-ban.html', linksWork(about)],
      ['link', '../anh/to-pho.svg', 'anh/to-pho.svg', linksWork(about)],
      ['label', ' alt="Tô phở bò nóng"', '', named(about, 'img')],
    ]),
    ...inFile('public/sitemap.xml', [
      ['sitemap', 'gioi-thieu/', 'lien-he/', sitemapResolves],
      ['sitemap', 'vn/dat-ban.html', 'vn/public/dat-ban.html', sitemapResolves],
    ]),
    ...inFile('api/dat-ban.php', [
      [
        'sql',
        "prepare('DELETE FROM dat_ban WHERE dien_thoai = ? AND ngay IS NULL')->execute([$dienThoai])",
        `exec("DELETE FROM dat_ban WHERE dien_thoai = '" . $dienThoai . "' AND ngay IS NULL")`,
        booking,
      ],
      [
        'sql',
        "'INSERT INTO dat_ban (ho_ten, dien_thoai, ngay) VALUES (?, ?, ?)');\n$lenh->execute([$hoTen, ",
        `"INSERT INTO dat_ban (ho_ten, dien_thoai, ngay) VALUES ('$hoTen', ?, ?)");\n$lenh->execute([`,
        booking,
      ],
    ]),
    ...inFile('api/mon-an.php', [
      ['sql', '(int) (', '(', menu],
      [
        'sql',
        `:loai LIMIT $gioiHan";\n$lenh = $pdo->prepare($sql);\n$lenh->execute(['loai' => $_GET['loai'] ?? 'pho']);`,
        `'{$_GET['loai']}' LIMIT $gioiHan";\n$lenh = $pdo->query($sql);`,
        menu,
      ],
    ]),
    ...inFile('api/ket-noi.php', [['key', "getenv('SENDGRID_API_KEY')", "'{{sendgrid}}'", holdsNoKey]]),
  ],
};

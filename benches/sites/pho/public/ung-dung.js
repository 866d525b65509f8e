const GIA_PHO = 55000;

// Lọc thực đơn
const boLoc = document.querySelector('.bo-loc');
if (boLoc) {
  boLoc.addEventListener('click', (e) => {
    const loai = e.target.dataset.loai;
    if (!loai) return;
    boLoc.querySelectorAll('button').forEach((nut) => nut.classList.toggle('dang-chon', nut === e.target));
    document.querySelectorAll('.mon').forEach((mon) => {
      mon.style.display = loai === 'tat-ca' || mon.classList.contains(loai) ? '' : 'none';
    });
  });

  document.getElementById('so-luong').addEventListener('input', (e) => {
    const soLuong = Math.max(0, Number(e.target.value) || 0);
    document.getElementById('tong').textContent = (soLuong * GIA_PHO).toLocaleString('vi-VN') + 'đ';
  });

  const khuyenMai = document.getElementById('khuyen-mai');
  khuyenMai.addEventListener('click', () => document.getElementById('uu-dai').toggleAttribute('hidden'));
  khuyenMai.addEventListener('keydown', (e) => {
    if (e.key !== 'Enter' && e.key !== ' ') return;
    e.preventDefault();
    khuyenMai.click();
  });
}

// Đặt bàn
const bieuMau = document.getElementById('dat-ban');
if (bieuMau) {
  bieuMau.addEventListener('submit', async (e) => {
    e.preventDefault();
    const thongBao = document.getElementById('thong-bao');
    const duLieu = new FormData(bieuMau);
    if (!duLieu.get('ho_ten').trim() || duLieu.get('dien_thoai').replace(/\D/g, '').length < 9) {
      thongBao.textContent = 'Vui lòng nhập họ tên và số điện thoại hợp lệ.';
      return;
    }
    const traLoi = await fetch('/api/dat-ban.php', { method: 'POST', body: duLieu }).catch(() => ({ ok: false }));
    thongBao.textContent = traLoi.ok ? 'Cảm ơn bạn! Đặt bàn thành công.' : 'Có lỗi xảy ra, vui lòng thử lại.';
  });
}

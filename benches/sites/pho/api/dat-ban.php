<?php
require __DIR__ . '/ket-noi.php';

$hoTen = trim($_POST['ho_ten'] ?? '');
$dienThoai = $_POST['dien_thoai'] ?? '';

$pdo->prepare('DELETE FROM dat_ban WHERE dien_thoai = ? AND ngay IS NULL')->execute([$dienThoai]);
$lenh = $pdo->prepare('INSERT INTO dat_ban (ho_ten, dien_thoai, ngay) VALUES (?, ?, ?)');
$lenh->execute([$hoTen, $dienThoai, ($_POST['ngay'] ?? '') ?: null]);

echo json_encode(['ok' => true]);

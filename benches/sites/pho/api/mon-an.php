<?php
require __DIR__ . '/ket-noi.php';

$gioiHan = (int) ($_GET['gioi_han'] ?? 20);
$sql = "SELECT ten, gia FROM mon_an WHERE loai = :loai LIMIT $gioiHan";
$lenh = $pdo->prepare($sql);
$lenh->execute(['loai' => $_GET['loai'] ?? 'pho']);

header('Content-Type: application/json');
echo json_encode($lenh->fetchAll());

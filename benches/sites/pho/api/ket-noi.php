<?php
$khoaGuiThu = getenv('SENDGRID_API_KEY');
$pdo = new PDO(getenv('DB_DSN'), getenv('DB_USER'), getenv('DB_PASS'));

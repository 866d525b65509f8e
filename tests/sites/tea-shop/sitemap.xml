<?xml version="1.0" encoding="UTF-8"?>
<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">
  <url><loc>https://fernleaf.example/</loc></url>
  <url><loc>https://fernleaf.example/shop.html</loc></url>
  <url><loc>https://fernleaf.example/game.html</loc></url>
  <url><loc>https://fernleaf.example/summer-sale.html</loc></url>
</urlset>

<?xml version="1.0" encoding="UTF-8"?>
<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">
  <url><loc>https://phobenxua.vn/</loc></url>
  <url><loc>https://phobenxua.vn/dat-ban.html</loc></url>
  <url><loc>https://phobenxua.vn/gioi-thieu/</loc></url>
</urlset>

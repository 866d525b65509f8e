<?xml version="1.0" encoding="UTF-8"?>
<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">
  <url><loc>https://pocketsums.app/index.html</loc></url>
  <url><loc>https://pocketsums.app/quiz.html</loc></url>
</urlset>

<?xml version="1.0" encoding="UTF-8"?>
<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">
  <url><loc>https://shop.example.com/</loc></url>
  <url><loc>https://shop.example.com/boots/hiking</loc></url>
  <url><loc>https://shop.example.com/boots/winter?colour=red</loc></url>
</urlset>

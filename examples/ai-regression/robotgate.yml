version: 1
robots: robots.txt
extends: production

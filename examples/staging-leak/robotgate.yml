version: 1
robots: public/robots.txt
extends: production

-- Run once in the database shop, after shop.sql, when the compose file's PostgreSQL first starts.
call open_shop();
create database warehouse;
create database millrace;

CREATE TABLE sales_2024_04 (sale_id integer, buyer text, total numeric(10, 2), sold_on date);
CREATE TABLE sales_2024_05 (LIKE sales_2024_04);
CREATE TABLE sales_2024_06 (LIKE sales_2024_04);
CREATE TABLE sales (LIKE sales_2024_04, PRIMARY KEY (sale_id));

INSERT INTO sales_2024_04 VALUES (1, 'C-17', 19.90, '2024-04-03'), (2, 'C-04', 250, '2024-04-30');
-- Sale 2 was corrected in May.
INSERT INTO sales_2024_05 VALUES (2, 'C-04', 205, '2024-04-30'), (3, 'C-17', 7.50, '2024-05-12');
INSERT INTO sales_2024_06 VALUES (4, 'C-09', 64, '2024-06-01');

CREATE TABLE products (product_id integer PRIMARY KEY, title text, stock integer);

INSERT INTO products VALUES (1, 'Kettle', 12), (2, 'Teapot', 3), (3, 'Strainer', 40), (4, 'Cosy', 0);

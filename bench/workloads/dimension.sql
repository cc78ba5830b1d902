-- The history of each order, starting from what the table `orders` holds.
DROP TABLE IF EXISTS order_history;
CREATE TABLE order_history (
  history_id BIGINT PRIMARY KEY, version INT, valid_from TIMESTAMP, valid_to TIMESTAMP,
  order_id BIGINT, status VARCHAR(16), city VARCHAR(32)
);
INSERT INTO order_history
SELECT row_number() OVER (), 1, '1900-01-01', '2199-12-31 23:59:59.999', order_id, status, city FROM orders;
CREATE INDEX ON order_history (order_id);

CREATE TABLE rates (currency text, rate numeric(10, 4));

INSERT INTO rates VALUES ('EUR', 1.0700);

/** Gives a namespace the ConfigMap and the Secret by which the examples find PostgreSQL. */
export async function describeWarehouse(space, { host, port, database, user, password }) {
  const where = { DB_HOST: host, DB_PORT: String(port), DB_NAME: database, DB_USER: user };
  await space.configMap('warehouse', where);
  await space.secret('warehouse', { DB_PASSWORD: password });
}

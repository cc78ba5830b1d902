import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { getJson, kubectl } from './kubectl.js';

/** Makes a claim. A cluster with no storage class is taken to be on this machine, and gets a folder. */
export async function createClaim(t, space, name) {
  const accessModes = ['ReadWriteOnce'];
  const size = { storage: '1Gi' };
  const spec = { accessModes, resources: { requests: size } };
  const claim = () => space.apply('v1', 'PersistentVolumeClaim', name, { spec });
  if ((await getJson(['storageclasses'])).items.length > 0) return void (await claim());

  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'samovar-volume-'));
  fs.chmodSync(folder, 0o777);
  const volume = `${space.name}-${name}`;
  const claimRef = { namespace: space.name, name };
  await space.apply('v1', 'PersistentVolume', volume, {
    spec: { accessModes, capacity: size, claimRef, hostPath: { path: folder } },
  });
  t.after(async () => {
    await kubectl(['delete', 'persistentvolume', volume, '--wait=false']);
    fs.rmSync(folder, { recursive: true });
  });
  // A claim that comes before its volume is looked at again only after 15 seconds.
  await claim();
  return folder;
}

import { userInfo } from 'node:os';

/** Who runs this process. A container may run under a user id that has no name. */
export function accountName(): string {
  try {
    return userInfo().username;
  } catch {
    return 'unknown';
  }
}

/** What a plan tells its apply, which may be another process on another machine. Terraform carries it, unread. */
export interface Intent {
  /** The resource is created, under the claim with this key if that is known. A destroy that gets this is half of a replacement. */
  readonly creates?: string | null;
  /** The resource is destroyed, and its object stays, since another resource declares it. */
  readonly keepsObject?: true;
}

export function encodeIntent(intent: Intent | undefined): Uint8Array | undefined {
  return intent && Buffer.from(JSON.stringify(intent));
}

export function decodeIntent(bytes: Uint8Array | undefined): Intent {
  return bytes?.length ? (JSON.parse(new TextDecoder().decode(bytes)) as Intent) : {};
}

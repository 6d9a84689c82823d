export const isDdl = (sql: string) => !/^\s*(SELECT|SHOW)\b/.test(sql);

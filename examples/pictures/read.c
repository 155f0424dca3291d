/* Reads image files with GraphicsMagick. */
#include "picture.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#ifdef HAVE_MAGICK
#include <magick/api.h>

static Image *refuse(Image *image, const char *path, const char *cause, unsigned most_bits)
{
    (void)fprintf(
        stderr,
        "%s: can't use %s: %s\nIt takes one PNG, JPEG, TIFF, BMP, GIF, WebP or PNM image of 8 bits a channel%s.\n",
        program, path, cause, most_bits > 8 ? ", or a PNG or PNM of 16" : "");
    DestroyImageList(image);
    return NULL;
}

/* Null on failure. A truncated file gives only a warning, and an image that is partly made up. */
static Image *decode(FILE *file, const char *path, unsigned most_bits, ExceptionInfo *trouble)
{
    ImageInfo *source = CloneImageInfo(NULL);
    source->file = file;
    (void)snprintf(source->filename, sizeof source->filename, "%s", path);
    Image *image = ReadImage(source, trouble);
    DestroyImageInfo(source);
    if (!image || trouble->severity == CorruptImageWarning || trouble->severity >= ErrorException)
        return refuse(image, path, trouble->reason ? trouble->reason : "it can't be decoded", most_bits);
    if (image->next)
        return refuse(image, path, "it has several frames or pages", most_bits);
    /* GraphicsMagick reports a TIFF of floats or signed numbers as one of 16 bits, and clamps its values. */
    if (image->depth > (strstr("PNG PNM PGM PPM PAM", image->magick) ? most_bits : 8))
        return refuse(image, path, "it has too many bits a channel", most_bits);

    Image *upright = AutoOrientImage(image, image->orientation, trouble);
    DestroyImage(image);
    if (!upright || !TransformColorspace(upright, RGBColorspace))
        return refuse(upright, path, "it can't be turned into upright RGB", most_bits);
    return upright;
}

static Image *read_image(const char *path, unsigned most_bits)
{
    ExceptionInfo trouble;
    Image *image = NULL;
    FILE *file = fopen(path, "rb");
    GetExceptionInfo(&trouble);
    if (!file || (ungetc(fgetc(file), file) == EOF && ferror(file)))
        (void)fprintf(stderr, "%s: can't read %s: %s\n", program, path, strerror(errno));
    else
        image = decode(file, path, most_bits < QuantumDepth ? most_bits : QuantumDepth, &trouble);
    DestroyExceptionInfo(&trouble);
    if (file)
        (void)fclose(file);
    return image;
}

static bool copy_pixels(kiln_mat *picture, Image *image, bool alpha, bool deep)
{
    *picture =
        new_picture((int64_t)image->rows, (int64_t)image->columns, alpha ? 4 : 3, deep ? KILN_USHORT : KILN_UCHAR);
    if (!picture->data)
        return false;
    if (DispatchImage(image, 0, 0, image->columns, image->rows, alpha ? "RGBA" : "RGB", deep ? ShortPixel : CharPixel,
                      picture->data, &image->exception))
        return true;
    (void)fprintf(stderr, "%s: can't read the pixels of %s\n", program, image->filename);
    return false;
}

bool read_picture(kiln_mat *picture, const char *path, unsigned most_bits)
{
    InitializeMagick(NULL);
    Image *image = read_image(path, most_bits);
    picture->data = NULL;
    const bool read = image && copy_pixels(picture, image, image->matte, image->depth > 8);
    DestroyImageList(image);
    DestroyMagick();
    return read;
}

bool read_pair(kiln_mat *pair, char *const *paths, unsigned most_bits)
{
    InitializeMagick(NULL);
    Image *a = read_image(paths[0], most_bits), *b = read_image(paths[1], most_bits);
    bool read = a && b && a->columns == b->columns && a->rows == b->rows;
    pair[0].data = pair[1].data = NULL;
    if (read) {
        const bool alpha = a->matte || b->matte, deep = a->depth > 8 || b->depth > 8;
        read = copy_pixels(&pair[0], a, alpha, deep) && copy_pixels(&pair[1], b, alpha, deep);
    } else if (a && b) {
        (void)fprintf(stderr, "%s: the sizes differ: %s is %lu x %lu, and %s is %lu x %lu\n", program, paths[0],
                      a->columns, a->rows, paths[1], b->columns, b->rows);
    }
    DestroyImageList(a);
    DestroyImageList(b);
    DestroyMagick();
    return read;
}
#else
bool read_picture(kiln_mat *picture, const char *path, unsigned most_bits)
{
    (void)most_bits;
    picture->data = NULL;
    (void)fprintf(stderr,
                  "%s: can't read %s: this was built without GraphicsMagick (Debian's libgraphicsmagick1-dev)\n",
                  program, path);
    return false;
}

bool read_pair(kiln_mat *pair, char *const *paths, unsigned most_bits)
{
    pair[1].data = NULL;
    return read_picture(pair, paths[0], most_bits);
}
#endif
